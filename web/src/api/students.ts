import { useQuery } from '@tanstack/react-query';
import type { Student } from '../generated/api';
import { api, unwrap } from './client';

export const useStudent = (id: number) =>
  useQuery({
    queryKey: ['student', id, 'record'],
    queryFn: () => unwrap(api.GET('/v1/students/{student_id}', { params: { path: { student_id: String(id) } } })),
    enabled: id > 0,
  });

export const maxStudentsFound = 50;

/** Finds students by name or by either number. Without a school, it needs a whole name or a national number. */
export const useStudentSearch = (text: string, school_id: number) =>
  useQuery({
    queryKey: ['students', 'search', school_id, text],
    queryFn: async () => {
      const filters = [{ national_no: text }, ...(school_id ? [{ local_no: text }] : []), { name: text }];
      const pages = await Promise.all(
        filters.map((filter) =>
          unwrap(api.GET('/v1/students', { params: { query: { ...filter, school_id, page_size: maxStudentsFound } } })),
        ),
      );
      const byId = new Map<number, Student>(pages.flatMap((page) => page.students).map((student) => [student.id, student]));
      return { students: [...byId.values()], hasMore: pages.some((page) => page.next_page_token) };
    },
    enabled: text !== '',
  });

/** The most transfers that one call lists or decides. */
export const maxTransfers = 1000;

/** Polls the newest pending transfers to and from a school, or those of every school if `school_id` is 0. */
export const usePendingTransfers = (school_id: number) =>
  useQuery({
    queryKey: ['transfers', 'pending', school_id],
    queryFn: () =>
      unwrap(
        api.GET('/v1/transfers', { params: { query: { school_id, state: 'TRANSFER_STATE_PENDING', page_size: maxTransfers } } }),
      ),
    refetchInterval: 60_000,
  });
