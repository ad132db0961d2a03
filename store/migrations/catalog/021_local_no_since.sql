-- The date of the campaign in which the school gave the student's local number anew, or took it back. Otherwise 0.
ALTER TABLE students ADD COLUMN local_no_since INTEGER NOT NULL DEFAULT 0;
