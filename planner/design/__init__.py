"""What a level needs: its state graph, and the mutants of its rules."""
