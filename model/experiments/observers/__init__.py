"""The observers, beyond the thesis"""
