# Excuses, retakes and their lists.
"must be absent, deferred or exempt": "必须是缺考、缓测或免测"
"must be absent, deferred, exempt or deleted": "必须是缺考、缓测、免测或删除"
"is only for the status exempt or deferred": "只适用于免测或缓测"
"cannot be given with clear_retake": "不能与 clear_retake 同时使用"
"needs a value": "需要同时填写成绩"
"is not a known kind of failure": "不是已知的不及格类别"
"each of those items has a value, which stays unless you ask to replace values": "这些项目都已有成绩；如需替换，请选择同时替换已有成绩"
