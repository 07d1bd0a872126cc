"""The REPL: one engine, which the app's pane and the line-mode prompt both drive."""
