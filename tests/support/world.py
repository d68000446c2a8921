"""A model of a household's lists, which shares no code with the services."""

from dataclasses import dataclass, field, replace


class RefusedError(Exception):
    pass


def require(condition):
    if not condition:
        raise RefusedError


@dataclass(frozen=True)
class List:
    name: str
    owner: str


@dataclass(frozen=True)
class Task:
    title: str
    home: int
    due: str | None
    done: bool
    changed_by: str


@dataclass
class World:
    """What is deleted is absent. People keep their places on a deleted list, in case of undo."""

    lists: dict[int, List] = field(default_factory=dict)
    tasks: dict[int, Task] = field(default_factory=dict)
    places: dict[tuple[int, str], str] = field(default_factory=dict)
    """By list and user: "member" or "offered"."""

    def copy(self):
        return World(dict(self.lists), dict(self.tasks), dict(self.places))

    def facts(self):
        """All that anyone could see, as one table."""
        return (
            {("list", key): one for key, one in self.lists.items()}
            | {("task", key): one for key, one in self.tasks.items()}
            | {("place", key): one for key, one in self.places.items() if key[0] in self.lists}
        )

    def lists_of(self, user, place="member"):
        return {
            key: one for key, one in self.lists.items() if self.places.get((key, user)) == place
        }

    def tasks_of(self, user):
        return {key: task for key, task in self.tasks.items() if task.home in self.lists_of(user)}

    def members(self, home):
        return {user for (key, user), is_ in self.places.items() if (key, is_) == (home, "member")}

    def named(self, user, name):
        theirs = self.lists_of(user).items()
        return next((key for key, one in theirs if one.name.lower() == name.lower()), None)

    def add_task(self, user, key, title, home, due):
        require(home in self.lists_of(user))
        self.tasks[key] = Task(title, home, due, done=False, changed_by=user)

    def edit_task(self, user, key, **fields):
        require(key in self.tasks_of(user))
        edited = replace(self.tasks[key], **fields)
        require(edited.home in self.lists_of(user))
        if edited != self.tasks[key]:
            self.tasks[key] = replace(edited, changed_by=user)

    def delete_task(self, user, key):
        require(key in self.tasks_of(user))
        del self.tasks[key]

    def add_list(self, user, key, name):
        if self.named(user, name) is None:
            self.lists[key] = List(name, user)
            self.places[key, user] = "member"

    def rename_list(self, user, home, name):
        require(home in self.lists_of(user) and self.lists[home].name != "To-do")
        require(self._is_free(home, name))
        self.lists[home] = replace(self.lists[home], name=name)

    def delete_list(self, user, home):
        self._require_control(user, home)
        del self.lists[home]
        self.tasks = {key: task for key, task in self.tasks.items() if task.home != home}

    def share(self, user, home, other):
        self._require_control(user, home)
        require(other != user)
        clashes = self.named(other, self.lists[home].name) not in (None, home)
        self.places[home, other] = "offered" if clashes else "member"

    def unshare(self, user, home, other):
        require(home in self.lists_of(user) and other != self.lists[home].owner)
        if other != user:
            self._require_control(user, home)
        self.places.pop((home, other), None)

    def answer(self, user, home, choice):
        require(home in self.lists_of(user, "offered"))
        if choice == "decline":
            del self.places[home, user]
            return
        twin = self.named(user, self.lists[home].name)
        if twin and choice == "merge":
            require(self.members(twin) == {user})
            for key, task in self.tasks.items():
                if task.home == twin:
                    self.tasks[key] = replace(task, home=home, changed_by=user)
            del self.lists[twin]
        elif twin:
            old = self.lists[twin]
            names = (f"{old.name} ({old.owner}{f' {n}' * (n > 1)})" for n in range(1, 99))
            self.rename_list(user, twin, next(one for one in names if self._is_free(twin, one)))
        self.places[home, user] = "member"

    def _is_free(self, home, name):
        return all(self.named(user, name) in (None, home) for user in self.members(home))

    def _require_control(self, user, home):
        one = self.lists.get(home)
        require(one and one.owner == user and one.name != "To-do")
