import pytest

# These tests go through the web server, whose pydantic can't load under Wine 8.
pytest.importorskip("fastapi", exc_type=ImportError)
