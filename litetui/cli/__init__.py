"""The command line. Each command is a module with a `main(arguments)`, imported only when used."""
