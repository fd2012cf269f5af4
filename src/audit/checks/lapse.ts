/** One way in which checks became weaker. */
export interface Lapse {
  file: string;
  /** Texts to look for in the file, best first, to point at a line in each revision. */
  before: string[];
  after: string[];
  message: string;
}
