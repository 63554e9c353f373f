"""The rules language: text in, a typed `Domain` out."""
