package people

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// A field is what a column means.
type field uint8

const (
	loginField field = iota
	nameField
	roleField
	schoolField
	regionField
	gradeField
	classesField
	studentNoField
	studentNameField
)

// headers has each field's titles as keyOf returns them. If a sheet has several, the earliest in the list is used.
var headers = map[field][]string{
	loginField: strings.Fields(`login loginname username account 登录名 登录账号 登录帐号 账号 帐号 账户 用户名 帳號 登入名
		家长手机号 家长手机号码 家长手机 家长电话 家长联系电话 监护人手机号 监护人手机号码 监护人电话 监护人联系电话 guardianphone parentphone
		mobile mobilenumber mobilephone phone phonenumber 手机号 手机号码 手机 手機號碼 联系电话 联系方式 电话 电话号码
		guardianemail parentemail email emailaddress 邮箱 电子邮箱 电子邮件 工号 教师工号 staffnumber staffid`),
	nameField: strings.Fields(`家长姓名 监护人姓名 家长 监护人 guardianname parentname guardian parent
		教师姓名 老师姓名 教师 老师 teachername teacher 姓名 名字 name fullname`),
	roleField:   strings.Fields(`role 角色 身份 权限 用户类型 账号类型`),
	schoolField: strings.Fields(`schoolcode 学校代码 学校编号 学校标识码 school 学校 學校 schoolname 学校名称 所在学校 所属学校`),
	regionField: strings.Fields(`region district 区域 地区 区县 所属区域 所属地区 管辖区域`),
	gradeField:  strings.Fields(`grade 年级 年級 任教年级 所教年级`),
	classesField: strings.Fields(`classes class classname classestaught 任教班级 所教班级 授课班级 任课班级 负责班级 所带班级
		班级 班級 班级名称`),
	studentNoField: strings.Fields(`studentno studentnumber nationalno 学籍号 学籍号码 全国学籍号 学生学籍号 學籍號
		localno studentid 学号 学生学号 校内学号 學號`),
	studentNameField: strings.Fields(`studentname childname student child 学生姓名 孩子姓名 子女姓名 学生`),
}

var (
	guardianTitle = regexp.MustCompile(`^(家长|监护人|guardian|parent)`)
	bracketed     = regexp.MustCompile(`[(（][^)）]*[)）]`)
)

// keyOf drops what does not count in a title or a role's name: case, width, spaces, punctuation and notes in brackets.
func keyOf(text string) string {
	return strings.ToLower(strings.ReplaceAll(fitness.FoldText(bracketed.ReplaceAllString(text, "")), " ", ""))
}

// A layout says which column has each field.
type layout struct {
	columns map[field]int
	// ofGuardians is set if a title says that the sheet lists guardians.
	ofGuardians bool
}

// layoutOf reads a row as a header. It returns nil if the row has no column of logins.
func layoutOf(row sheet.Row) *layout {
	keys := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		keys[i] = keyOf(cell.Text)
	}
	l := &layout{columns: map[field]int{}, ofGuardians: slices.ContainsFunc(keys, guardianTitle.MatchString)}
	find := func(f field, titles ...string) {
		for _, title := range titles {
			if _, found := l.columns[f]; !found && slices.Contains(keys, title) {
				l.columns[f] = slices.Index(keys, title)
			}
		}
	}
	for f, titles := range headers {
		find(f, titles...)
	}
	if _, found := l.columns[loginField]; !found {
		return nil
	}
	// Beside a column of guardians' names, a plain "name" is the child's.
	if name, found := l.columns[nameField]; found && guardianTitle.MatchString(keys[name]) {
		find(studentNameField, "姓名", "name")
	}
	return l
}

// roleNames has each role's names as keyOf returns them. The first is the one that a Chinese file of links has.
var roleNames = map[scope.Role][]string{
	scope.Admin:       {"系统管理员", "admin", "administrator"},
	scope.Officer:     {"区域管理员", "officer", "区域负责人", "区县管理员", "教育局管理员", "教育局", "区域主管"},
	scope.SchoolAdmin: {"学校管理员", "schooladmin", "schooladministrator", "校管理员", "校级管理员"},
	scope.Teacher:     {"教师", "teacher", "peteacher", "老师", "体育教师", "体育老师", "班主任", "教師"},
	scope.Analyst:     {"分析员", "analyst", "分析师", "数据分析员"},
	scope.Guardian:    {"家长", "guardian", "parent", "father", "mother", "监护人", "父亲", "母亲", "爸爸", "妈妈", "家長"},
	scope.Student:     {"学生", "student", "pupil", "學生"},
}

func parseRole(text string) (scope.Role, error) {
	for role, names := range roleNames {
		if slices.Contains(names, keyOf(text)) {
			return role, nil
		}
	}
	return "", apperr.InvalidField("role", "must be admin, officer, school-admin, teacher, analyst, guardian or student")
}
