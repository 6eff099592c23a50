"""The workbench: from a folder of recordings to the reason why two actions are confused."""
