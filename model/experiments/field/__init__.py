"""The neural field (Giese)"""
