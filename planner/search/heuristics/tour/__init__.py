"""The travelling salesman's bounds, for goals of many facts."""
