import type { Grant, Role, School } from '../generated/api';
import { useCaller } from './queries';

/** Every role, from the most powerful down. */
export const roles = [
  'ROLE_ADMIN',
  'ROLE_OFFICER',
  'ROLE_SCHOOL_ADMIN',
  'ROLE_TEACHER',
  'ROLE_ANALYST',
  'ROLE_GUARDIAN',
  'ROLE_STUDENT',
] as const satisfies Role[];

/** What a grant of each role is limited by. A teacher's has a school, and may have classes. */
export const limitOfRole = {
  ROLE_ADMIN: 'nothing',
  ROLE_OFFICER: 'region',
  ROLE_SCHOOL_ADMIN: 'school',
  ROLE_TEACHER: 'classes',
  ROLE_ANALYST: 'optionalRegion',
  ROLE_GUARDIAN: 'student',
  ROLE_STUDENT: 'student',
} as const;

const schoolManagers: Role[] = ['ROLE_ADMIN', 'ROLE_OFFICER'];
const peopleManagers: Role[] = [...schoolManagers, 'ROLE_SCHOOL_ADMIN'];
const recordKeepers: Role[] = [...peopleManagers, 'ROLE_TEACHER'];
const reportReaders: Role[] = [...recordKeepers, 'ROLE_ANALYST'];

/** A grant for a region is taken to include every school that the caller can list. */
const includesSchool = (grant: Grant, school: number) => grant.school_id === 0 || grant.school_id === school;

function onlySchoolOf(grants: Grant[]) {
  const school = grants[0]?.school_id ?? 0;
  return grants.every(({ school_id }) => school_id === school) ? school : 0;
}

function abilitiesOf(grants: Grant[]) {
  const grantsOf = (wanted: Role[]) => grants.filter(({ role }) => wanted.includes(role));
  const has = (wanted: Role[]) => grantsOf(wanted).length > 0;
  const recordGrants = grantsOf(recordKeepers);
  const wholeSchoolGrants = recordGrants.filter(({ classes }) => classes.length === 0);
  const onlySchoolId = onlySchoolOf(recordGrants);
  return {
    isAdmin: has(['ROLE_ADMIN']),
    mayManageSchools: has(schoolManagers),
    /** Tells whether the caller may change what is within a region. `path` names it and those above it, and is empty for the top. */
    mayManageRegion: (path: string[]) => grantsOf(schoolManagers).some(({ region }) => !region || path.includes(region)),
    mayManagePeople: has(peopleManagers),
    mayManagePeopleOf: (school: number) => grantsOf(peopleManagers).some((grant) => includesSchool(grant, school)),
    /** The roles that the caller may give. A role for a region takes a caller who has a region. */
    grantableRoles: roles.filter((role) => {
      if (limitOfRole[role] === 'nothing') return has(['ROLE_ADMIN']);
      return has(['region', 'optionalRegion'].includes(limitOfRole[role]) ? schoolManagers : peopleManagers);
    }),
    mayListRecords: recordGrants.length > 0,
    mayReadReports: has(reportReaders),
    /** The school whose records the caller keeps. It is 0 if there are several, or none. */
    onlySchoolId,
    hasSeveralSchools: recordGrants.length > 0 && onlySchoolId === 0,
    /** True if the caller keeps the records of some classes, and of no whole school. */
    isLimitedToClasses: recordGrants.length > 0 && wholeSchoolGrants.length === 0,
    /** A `school` of 0 asks about any of the caller's schools. */
    hasWholeSchool: (school: number) => wholeSchoolGrants.some((grant) => school === 0 || includesSchool(grant, school)),
    /** Keeps the schools whose records the caller may list. Someone who is also an analyst can list more schools. */
    withRecords: (schools: School[]) => schools.filter(({ id }) => recordGrants.some((grant) => includesSchool(grant, id))),
    /** The ids of the students whose guardian the caller is. */
    childIds: [...new Set(grantsOf(['ROLE_GUARDIAN']).map(({ student_id }) => student_id))],
    /** The caller's own id as a student, or 0. */
    ownStudentId: grantsOf(['ROLE_STUDENT'])[0]?.student_id ?? 0,
  };
}

export type Abilities = ReturnType<typeof abilitiesOf>;

/**
 * Returns what the caller's grants allow. Pages ask this and never compare roles. It decides only what is offered: the
 * server enforces access.
 */
export const useAbilities = () => abilitiesOf(useCaller().grants);
