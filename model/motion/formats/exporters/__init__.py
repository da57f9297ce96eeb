"""The exports of capture systems and pose estimators."""
