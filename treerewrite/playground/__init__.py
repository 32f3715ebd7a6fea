"""The local web page of `treerewrite play`.

`server` guards the door and `session` answers the page. Whatever runs a user's rules is a function in `jobs`,
`drafting` or `problems`, and runs in one of the `lanes`, where it can be cut off.
"""
