package scope

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestOwnStudentIsTheCallerOrTheirOnlyChild(t *testing.T) {
	t.Parallel()
	teacher, child, sibling := Grant{Role: Teacher, School: 1}, Grant{Role: Guardian, Student: 7}, Grant{Role: Guardian, Student: 8}
	for _, tc := range []struct {
		grants []Grant
		want   fitness.StudentID
		reason string
	}{
		{[]Grant{teacher}, 0, "INVALID_FIELD"},
		{[]Grant{teacher, child, {Role: Guardian, Student: 7, School: 2}}, 7, ""},
		{[]Grant{child, sibling}, 0, "SEVERAL_STUDENTS"},
		{[]Grant{child, sibling, {Role: Student, Student: 9}}, 9, ""},
	} {
		s, err := New("test", tc.grants...)
		require.NoError(t, err)
		own, err := s.OwnStudent()
		require.Equal(t, tc.want, own)
		if tc.reason == "" {
			require.NoError(t, err)
		} else {
			require.Equal(t, tc.reason, apperr.ReasonOf(err))
		}
	}
}
