"""From a task and some sources to a verdict. No patch is ever compiled or run in this process."""
