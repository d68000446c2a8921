"""Small files of tasks in each format, written by a model, and a way to read them."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

from tasktalk.transfer import formats

KARACHI = ZoneInfo("Asia/Karachi")
NOW = datetime(2027, 3, 1, 8, tzinfo=KARACHI)


def read(content, filename="", date_order=None):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    data = content.encode() if isinstance(content, str) else content
    return formats.read(data, filename, now=NOW, date_order=date_order)


def only(content, filename="", date_order=None):
    (item,) = read(content, filename, date_order).items
    return item


def titles(content, filename=""):
    return [item.title for item in read(content, filename).items]


def calendar(*todos):
    inside = "".join(f"BEGIN:VTODO\n{todo}\nEND:VTODO\n" for todo in todos)
    return f"BEGIN:VCALENDAR\n{inside}END:VCALENDAR\n"


SHEET = """\
Title,List,Due date,Priority,Done,Notes
Café with Zoë,Friends,2027-03-25,low,yes,
Pay rent,Home,2027-03-05 14:30,high,no,"By transfer, not cash"
"""
TODOIST = """\
TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,RESPONSIBLE,DATE,DATE_LANG,TIMEZONE,DURATION,\
DURATION_UNIT,DEADLINE,DEADLINE_LANG
meta,view_style=list,,,,,,,,,,,,
section,Outside,,,,,,,,,,,,
task,Mow @garden the lawn,Front too,1,1,Sam,Ali (2),every sat at 9am,en,Europe/Berlin,30,minute,,
note,Fuel first,,,,Sam (1),,,,,,,,
note,"[[file {""file_name"":""a.png"",""file_url"":""https://x.example/a""}]]",,,,,,,,,,,,
,,,,,,,,,,,,,
task,* Edges,,4,2,Sam (1),,,en,Europe/Berlin,,,2027-04-02,en
"""
TODO_TXT = """\
(A) 2027-02-01 Ask @sam about the café +Side_jobs @phone due:2027-03-05 time:14:30 rec:+2w
x 2027-02-03 2027-02-01 Post the form pri:B
"""
MARKDOWN = """\
Loose end
# Home
- [ ] Paint the café
  Two coats
    - [x] Buy brushes

## Someday
Work:
1. Send [the report](https://x.example)
"""
CALENDAR = calendar(
    "UID:a\nSUMMARY:Café\\, then\n  home\nDESCRIPTION:One\\nTwo\nPRIORITY:5\n"
    "DUE;TZID=Europe/Berlin:20270305T090000\nRRULE:FREQ=WEEKLY;INTERVAL=1\n"
    "BEGIN:VALARM\nTRIGGER;RELATED=END:-PT1H30M\nEND:VALARM",
    "UID:b\nSUMMARY:Tip\nRELATED-TO:a\nCATEGORIES:cash\nDUE;VALUE=DATE:20270306\n"
    "STATUS:COMPLETED\nCOMPLETED:20270228T100000Z",
)
TASKWARRIOR = """[
{"uuid":"a","description":"Café","status":"pending","priority":"H","project":"Home",\
"due":"20270305T090000Z","tags":["out"],"annotations":[{"description":"Book"}],"depends":"b"},
{"uuid":"b","description":"Cash","status":"completed","end":"20270228T100000Z","size":3},
{"uuid":"c","description":"Gone","status":"deleted"},
{"uuid":"d","description":"Bins","status":"recurring","recur":"2w","due":"20270131T190000Z"},
{"uuid":"e","description":"Bins","status":"completed","parent":"d","due":"20270131T190000Z"}
]"""
GOOGLE = """{"kind":"tasks#taskLists","items":[{"title":"Empty"},{"title":"Home","items":[
{"id":"b","title":"Tip","parent":"a","status":"completed","completed":"2027-02-28T10:00:00Z"},
{"id":"a","title":"Café","notes":"Book","status":"needsAction","due":"2027-03-05T00:00:00.000Z"},
{"id":"c","title":"Gone","deleted":true}]}]}"""
ARCHIVE = """{"format":"tasktalk","version":1,"lists":["Home"],"tasks":[{"id":"1","title":"Café",
"list":"Home","done":false,"priority":"high","due":"2027-03-05T09:00:00+05:00",
"repeat":"FREQ=DAILY","timezone":"Asia/Karachi","lead_minutes":10}]}"""

SAMPLES = {
    "CSV": SHEET,
    "Todoist CSV": TODOIST,
    "todo.txt": TODO_TXT,
    "plain list": MARKDOWN,
    "iCalendar": CALENDAR,
    "Taskwarrior": TASKWARRIOR,
    "Google Tasks": GOOGLE,
    "TaskTalk JSON": ARCHIVE,
}
