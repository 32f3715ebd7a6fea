"""Two delexicalised parsers, an SVM and a network, over one transition system."""
