"""The Gestalt model (Sadeghi 2021)"""
