"""The two observers, beyond the thesis"""
