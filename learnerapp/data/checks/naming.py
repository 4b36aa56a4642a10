"""What a column's name says about it."""

import re

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_INDIVIDUAL = r"(?:subject|subj|patient|participant|person|individual|specimen|sample|animal|mouse|donor|respondent)"
_SUFFIX = r"(?:no|nr|num|number|index|idx|code|name|names)"

KEY = re.compile(r"(?:^| )(?:id|uid|uuid|identifier)$|^id |编号|学号|工号|编码|证号|[^a-z]id$")
INDIVIDUAL = re.compile(
    rf"^{_INDIVIDUAL} ?(?:{_SUFFIX}|id)?$"
    r"|^(?:患者|病人|病例|受试者|被试|个体|样[本品]|标本|试样)(?:号|代[码号]|名称?|姓名)?$|^姓名$"
)
COUNTER = re.compile(
    rf"^(?:row|record|serial|case|obs|observation|run|item|s(?= ?n)) ?{_SUFFIX}$"
    r"|^(?:row|record|serial|obs|observation|code|name|names|idx|nr)?$|^unnamed|序号|行号|样[本品]号?$|号码"
)
COUNTER_OR_QUANTITY = re.compile(r"^(?:no|num|number|index|case|run|item)$")
"""NO is a gas too, and an index can be measured."""
MAYBE_KEY = re.compile(
    r"^id|(?<!ac|ol|qu|ip|um|lu|gr|lo)id$|(?:no|nr|num|number)$"
    r"|^(?:order|site|study|trial|experiment|batch|lot|plot|pair|game|child|student|household|firm)$"
)
"""Enough only beside values that look handed out."""
KIND = re.compile(
    r"\b(?:town|city|county|district|region|state|province|country|zip|brand|make|type|class|category|species)"
    r"|[省市县镇]|地区|区域|品牌|品种|类"
)
"""New rows will be of the same towns and brands, so these are predictors."""
YEAR = re.compile(r"\b(?:year|yr)\b|年份|年度|^年$")
TIME = re.compile(
    r"\b(?:year|yr|month|week|day|date|hour|hr|minute|min|second|sec|time|timestamp|t|quarter|period|cycle|epoch|step)s?\b"
    r"|[年月周日天秒]|时间|小时|分钟|季度"
)
QUANTITY = re.compile(
    r"\b(?:temp|temperature|age|dose|weight|mass|height|length|width|depth|size|area|volume|pressure|speed|rpm|load"
    r"|conc|concentration|count|score|price|cost|income|salary|distance|angle|voltage|current|power|frequency"
    r"|wavelength|humidity|kg|mg|mm|cm|nm|ml)s?\b|[度量率龄压速径积数长宽高重价]"
)


def says(name: str, *patterns: re.Pattern[str]) -> bool:
    words = " ".join(_WORD_BREAK.split(name)).lower().strip()
    return any(pattern.search(words) for pattern in patterns)
