"""What people type and save, read into typed values, and written whole or not at all."""
