package students_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/students"
)

func TestLikelyDuplicateRule(t *testing.T) {
	student := func(national, local, name string) fitness.Student {
		return fitness.Student{Identity: fitness.Identity{NationalNo: national, LocalNo: local, Name: name}}
	}
	for _, c := range []struct {
		why  string
		a, b fitness.Student
		want bool
	}{
		{"an extra character", student("G1", "", "张三"), student("G1X", "", "张 三"), true},
		{"swapped digits", student("G1234", "", "张三"), student("G1324", "", "张三"), true},
		{"lost zeros", student("", "007", "Ann"), student("", "7", "ann"), true},
		{"numbers of different kinds", student("G1", "", "张三"), student("", "2024007", "张三"), true},
		{"namesakes", student("G1234", "1", "张三"), student("G1567", "2", "张三"), false},
		{"neighbouring numbers", student("G1", "", "张三"), student("G2", "", "李四"), false},
		{"no names", student("G1", "", ""), student("G2", "", ""), false},
	} {
		assert.Equal(t, c.want, students.LikelyDuplicate(c.a, c.b), c.why)
		assert.Equal(t, c.want, students.LikelyDuplicate(c.b, c.a), c.why)
	}
}
