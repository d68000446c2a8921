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
TICKTICK = """\
"Date: 2027-03-01+0000"
"Version: 7.1"
"Status:
0 Normal
1 Completed
2 Archived"
"List Name","Title","Tags","Content","Is Check list","Due Date","Reminder","Priority","Status",\
"Order","Timezone","Is All Day","taskId","parentId"
"Flat","Café","out, fun","","N","2027-03-05T09:00:00+0000","-PT15M","5","0","2","UTC","false","1",""
"Flat","Pack","","Soon","N","2027-03-04T19:00:00+0000","","1","0","1","Asia/Karachi",\
"true","2",""
"Flat","Tip","","","N","","","0","2","3","UTC","","3","1"
"""
ORG = """\
#+TITLE: Plans
* Flat
** TODO [#A] Café :out:
   DEADLINE: <2027-03-05 Fri 09:00 .+1w>
   :PROPERTIES:
   :ID: 5
   :END:
   By the bridge
   - [X] Book
** DONE Tip
** CANCELLED Swim
"""
TRELLO = """{"name":"Flat","lists":[{"id":"l","name":"Soon","pos":1},
{"id":"d","name":"Done","pos":2}],"cards":[{"id":"b","name":"Tip","idList":"d"},
{"id":"a","name":"Café","idList":"l","due":"2027-03-05T09:00:00.000Z","dueReminder":60,
"labels":[{"name":"out"}]},{"id":"c","name":"Gone","idList":"l","closed":true}],
"checklists":[{"idCard":"a","checkItems":[{"name":"Book","state":"complete"}]}]}"""
KEEP = """{"title":"Flat","isTrashed":false,"labels":[{"name":"out"}],
"listContent":[{"text":"Café","isChecked":false},{"text":"Tip","isChecked":true}]}"""
VIKUNJA = """[{"id":1,"title":"Flat","parent_project_id":0,"tasks":[{"id":1,"title":"Café",
"description":"<p>Tea &amp; cake</p>","due_date":"2027-03-05T09:00:00Z","priority":4,
"repeat_after":1209600,"repeat_mode":2},{"id":2,"title":"Tip","done":true,
"due_date":"0001-01-01T00:00:00Z","related_tasks":{"parenttask":[{"id":1}]}}]}]"""

SAMPLES = {
    "TickTick CSV": TICKTICK,
    "Org": ORG,
    "Trello": TRELLO,
    "Google Keep": KEEP,
    "Vikunja": VIKUNJA,
    "CSV": SHEET,
    "Todoist CSV": TODOIST,
    "todo.txt": TODO_TXT,
    "plain list": MARKDOWN,
    "iCalendar": CALENDAR,
    "Taskwarrior": TASKWARRIOR,
    "Google Tasks": GOOGLE,
    "TaskTalk JSON": ARCHIVE,
}
