"""Tools for the rule author. Each module judges and returns plain results; `views` shows them."""
