"""A box for each state, as Graphviz and Mermaid draw it."""
