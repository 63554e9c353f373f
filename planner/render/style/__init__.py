"""What each cell and each thing looks like, from the `style` block and from how the rules treat it."""
