/** The students whom the page shows, as the API's parameters. */
export interface Selection {
  campaign_id: number;
  filter: { school_id: number; grade: number; class_name: string; final_grades_only: boolean; below_minimum_only: boolean };
}
