"""CalDAV (RFC 4791 and 6578): each list is a calendar, and each task a VTODO in it.

`methods` answers a request in one transaction. `todo_writing` and `todo_reading` turn a task into
iCalendar and back, and `changes` applies what a client has changed.
"""
