"""Holidays, each as the date phrase that it stands for.

Eid and the other lunar holidays wait on a sighting of the moon, so they are asked about.
"""

EVERYWHERE = {
    "january 1th": "new year, new years, new year day, new years day, naya saal, naye saal, "
    "نیا سال, نئے سال",
    "february 14th": "valentine, valentines, valentine day, valentines day",
    "march 17th": "st patrick, saint patrick, st patrick day, st patricks day, saint patrick day",
    "march 23th": "pakistan day, youm e pakistan, یوم پاکستان",
    "april 1th": "april fools, april fools day, april fool day",
    "april 22th": "earth day",
    "may 1th": "may day, international workers day, یوم مزدور",
    "june 19th": "juneteenth",
    "august 14th": "youm e azadi, yom e azadi, jashn e azadi, یوم آزادی, جشن آزادی",
    "october 31th": "halloween",
    "november 5th": "bonfire night, guy fawkes night",
    "november 11th": "veterans day, remembrance day",
    "december 24th": "christmas eve, xmas eve",
    "december 25th": "christmas, christmas day, xmas, xmas day, quaid day, کرسمس",
    "december 26th": "boxing day",
    "december 31th": "new year eve, new years eve, nye",
    "easter": "easter sunday, easter day, ایسٹر",
    "2 day before easter": "good friday",
    "1 day after easter": "easter monday",
    "3th monday january": "mlk day, martin luther king day",
    "3th monday february": "presidents day, president day",
    "2th sunday may": "mother day, mothers day",
    "-1th monday may": "memorial day",
    "3th sunday june": "father day, fathers day",
    "1th monday september": "labor day",
    "4th thursday november": "thanksgiving, thanksgiving day",
    "1 day after 4th thursday november": "black friday",
    "4 day after 4th thursday november": "cyber monday",
}

BY_COUNTRY = {
    "US": {"july 4th": "independence day", "1th monday september": "labour day"},
    "CA": {
        "july 1th": "canada day",
        "1th monday september": "labour day",
        "2th monday october": "thanksgiving, thanksgiving day",
    },
    "GB": {"21 day before easter": "mother day, mothers day, mothering sunday"},
    "PK": {"august 14th": "independence day", "may 1th": "labour day, labor day"},
    "IN": {"august 15th": "independence day", "may 1th": "labour day, labor day"},
    "AU": {"1th sunday september": "father day, fathers day"},
}
