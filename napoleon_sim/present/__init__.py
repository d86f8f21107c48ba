"""Figures as people read them: sentences, tables, plots and the report."""
