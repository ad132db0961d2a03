# Students' links.
"must be student or guardian": "必须是学生或家长"
"or a class is required, and not both": "和班级必须且只能填写其中一项"
"the class has more than {limit} students": "该班级的学生超过了 {limit} 人"
"more than {limit} students match; choose a class or a name": "符合条件的学生超过了 {limit} 人，请选择班级或输入姓名"
"must be an id, because your grants are for several students": "必须填写编号，因为您可以查看多名学生"
"is for a student or a guardian only": "仅适用于学生或家长"
"that token is outside your scope": "该令牌不在您的权限范围内"
"is not a known kind": "不是有效的类型"
