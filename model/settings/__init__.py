"""Every setting, declared once. Imports nothing heavier than pydantic."""
