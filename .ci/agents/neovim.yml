# The globals that selene takes for granted.
base: lua51
globals:
  vim:
    any: true
