"""What sites call their log-in and cart pages, as parts of regular expressions."""

LOG_IN = r"(?:log|sign)[-_]?(?:in|on)|ログイン"
LOG_OUT = r"(?:log|sign)[-_]?(?:out|off)|ログアウト"
BUYING = r"(?:(?:shopping|view|my)[-_]?)?(?:cart|basket)|check[-_]?outs?|カート"
