import type { Role } from '../../generated/api';

/** Filters both the accounts and the invitations. */
export interface PeopleFilter {
  query: string;
  role: Role;
  school_id: number;
}

export const isFiltered = ({ query, role, school_id }: PeopleFilter) =>
  query !== '' || role !== 'ROLE_UNSPECIFIED' || school_id !== 0;
