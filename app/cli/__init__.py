"""The commands. Each imports the science only when it runs, so that help is instant."""
