"""Problems, states and the interpreter that defines what the rules mean."""
