"""Rules to guarded transitions, by way of a control-flow graph. Nothing here sees a map."""
