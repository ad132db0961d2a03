package fitness

import (
	"maps"
	"slices"
)

// RegionGrants lists who has a grant that is limited to one region.
type RegionGrants struct {
	// People has the logins of accounts and of open invitations. Tokens has the names of valid staff tokens.
	People, Tokens []string
	// StudentTokens counts the valid tokens of students and guardians.
	StudentTokens int
}

// Any reports whether anyone has a grant.
func (g RegionGrants) Any() bool { return len(g.People)+len(g.Tokens)+g.StudentTokens > 0 }

// RegionDirectory describes every region, and the grants that name one.
type RegionDirectory struct {
	Tree *RegionTree
	// Names is sorted. It includes the regions that only past campaigns have.
	Names []string
	// Grants is keyed by the region as the grants spell it. Such a region may not exist.
	Grants map[string]RegionGrants
}

// Find returns the stored spelling of a name, and whether there is such a region.
func (d *RegionDirectory) Find(name string) (spelling string, found bool) {
	spelling = RegionSpelling(d.Names, name)
	return spelling, slices.Contains(d.Names, spelling)
}

// GrantsByRegion returns the grants that apply to each of the names.
func (d *RegionDirectory) GrantsByRegion(names []string) map[string]RegionGrants {
	byRegion := map[string]RegionGrants{}
	for _, spelling := range slices.Sorted(maps.Keys(d.Grants)) {
		name := RegionSpelling(names, spelling)
		all, more := byRegion[name], d.Grants[spelling]
		people := slices.Concat(all.People, more.People)
		slices.Sort(people)
		byRegion[name] = RegionGrants{slices.Compact(people), slices.Concat(all.Tokens, more.Tokens), all.StudentTokens + more.StudentTokens}
	}
	return byRegion
}

// Regions returns every region, in order of name.
func (d *RegionDirectory) Regions() []Region {
	schools, grants := map[string]int{}, d.GrantsByRegion(d.Names)
	for _, name := range d.Tree.SchoolRegions {
		schools[name]++
	}
	regions := make([]Region, len(d.Names))
	for i, name := range d.Names {
		regions[i] = Region{Name: name, Parent: d.Tree.Parents[name], Schools: schools[name], Grants: grants[name]}
	}
	return regions
}

// Region returns the region with exactly that name. One that is not in the directory has no schools and no parent, but
// has the grants that would apply to it if it were added.
func (d *RegionDirectory) Region(name string) Region {
	if i, found := slices.BinarySearch(d.Names, name); found {
		return d.Regions()[i]
	}
	return Region{Name: name, Grants: d.GrantsByRegion(append(slices.Clone(d.Names), name))[name]}
}

// AccessChange says how a change of the tree affects those who have a grant for one region.
type AccessChange struct {
	Region       string
	Gains, Loses bool
	Grants       RegionGrants
}

// AccessChanges compares the directory's tree with one in which the region from has moved, or has been renamed to to. For
// a move, from and to are the same. It returns the regions whose grants then include more or less, in order of name.
func (d *RegionDirectory) AccessChanges(after *RegionTree, from, to string) (changes []AccessChange) {
	renamed := func(name string) string {
		if name == from {
			return to
		}
		return name
	}
	names := d.Names
	_, isTaken := slices.BinarySearch(names, to)
	if !isTaken {
		names = append(slices.Clone(names), to)
	}
	gains, loses := map[string]bool{}, map[string]bool{}
	for _, inner := range d.Names {
		for _, outer := range d.Tree.Path(inner) {
			loses[outer] = loses[outer] || !after.Contains(renamed(outer), renamed(inner))
		}
		outers := after.Path(renamed(inner))
		if slices.Contains(outers, to) {
			outers = append(outers, from)
		}
		for _, outer := range outers {
			gains[outer] = gains[outer] || !d.Tree.Contains(outer, inner)
		}
	}
	grants := d.GrantsByRegion(d.Names)
	if !isTaken {
		// A new name is worth listing only if grants already have it.
		grants[to] = d.Region(to).Grants
		gains[to] = grants[to].Any() && RegionSpelling(d.Names, to) != from
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if gains[name] || loses[name] {
			changes = append(changes, AccessChange{name, gains[name], loses[name], grants[name]})
		}
	}
	return changes
}
