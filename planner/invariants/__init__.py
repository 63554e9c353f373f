"""What holds in every state of a task: mutexes, tokens, counters' bounds, landmarks and symmetries."""
