"""The pattern network (Schrodt et al. 2015)"""
