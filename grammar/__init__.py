"""The lark grammars of the rules language and of the map formats."""
