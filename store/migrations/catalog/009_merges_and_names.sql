-- The records that were merged into each student. It is the reverse of students.merged_into, which has no index because
-- nearly every value is 0. Rows stay after an erasure, so that an erasure can be resumed or repeated.
CREATE TABLE IF NOT EXISTS merged_students (
  into_student_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  PRIMARY KEY (into_student_id, student_id)
) {{.Clustered}};

CREATE INDEX students_by_name ON students (name, id);
