package store

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// storedItem is the definition of an item code. Every standard that a user loads must agree with it.
type storedItem struct {
	id   fitness.ItemID
	code string
	// unit is empty if only cn-2014-vision has the code so far.
	unit    string
	derived bool
}

var itemsTable = newTable("items", 1, "id, code, unit, derived")

func storedItems(ctx context.Context, s session) (map[string]storedItem, error) {
	items := map[string]storedItem{}
	var item storedItem
	return items, s.eachRow(ctx, []any{&item.id, &item.code, &item.unit, &item.derived},
		func() error { items[item.code] = item; return nil }, "SELECT "+itemsTable.columnList()+" FROM items")
}

// AddStandard stores a parsed standard, and returns it with the deployment's item ids. A stored version never changes,
// so adding it again fails unless the definition is identical.
func (c *Catalog) AddStandard(ctx context.Context, std *fitness.Standard) (*fitness.Standard, error) {
	isBuiltIn, register := std == fitness.BuiltInStandard(std.Ref), registerItems
	if std == fitness.VisionStandard() {
		register = reserveItems
	}
	err := c.transact(ctx, func(ctx context.Context, tx session) error {
		var stored []byte
		found, err := tx.queryRow(ctx, []any{&stored}, "SELECT definition FROM standards WHERE name = ? AND version = ?", std.Name, std.Version)
		switch {
		case err != nil:
			return err
		// A later release may format a built-in standard's file differently, and a user's standard may have had the
		// name first. The stored definition is kept.
		case found && (isBuiltIn || bytes.Equal(stored, std.Definition)):
			return nil
		case found:
			return apperr.Errorf(apperr.Exists, "STANDARD_EXISTS", "%s is already loaded and cannot change; give the file a new version", std.Ref)
		}
		if err := register(ctx, tx, std); err != nil {
			return retryOnDuplicate(err)
		}
		standards := newTable("standards", 2, "name, version, definition")
		err = tx.insert(ctx, standards, []any{std.Name, std.Version, std.Definition})
		if err != nil || isBuiltIn { // nobody chose to load a built-in standard
			return retryOnDuplicate(err)
		}
		return recordAudit(ctx, tx, fitness.AuditEntry{
			Subject: fitness.SubjectStandard, Action: fitness.ActionCreate, Changes: []fitness.FieldChange{{Field: "standard", After: std.Ref}},
		})
	})
	if err != nil {
		return nil, err
	}
	return c.Standard(ctx, std.Ref)
}

// addBuiltInStandards stores the built-in standards that the catalog lacks.
func (c *Catalog) addBuiltInStandards(ctx context.Context) error {
	if _, err := c.AddStandard(ctx, fitness.DefaultStandard()); err != nil {
		return err
	}
	_, err := c.AddStandard(ctx, fitness.VisionStandard())
	if apperr.ReasonOf(err) == apperr.ReasonLimit { // a deployment that has used up its item ids must still start
		return nil
	}
	return err
}

var errNoItemID = apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "a deployment can hold at most %d %s", fitness.TotalItem-1, "items")

// registerItems gives each new code the lowest free id, and checks that the other codes keep their meaning.
func registerItems(ctx context.Context, tx session, std *fitness.Standard) error {
	known, err := storedItems(ctx, tx)
	if err != nil {
		return err
	}
	taken := takenItemIDs(known)
	for i := range std.Items[:len(std.Items)-1] { // the total has a fixed id
		item := &std.Items[i]
		if _, found := known[item.Code]; found {
			err = defineItem(ctx, tx, item)
		} else {
			err = insertItem(ctx, tx, item, taken)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func insertItem(ctx context.Context, tx session, item *fitness.Item, taken map[fitness.ItemID]bool) error {
	id, err := nextIDs(ctx, tx, "items", 1, fitness.TotalItem-1)
	if err != nil {
		return err
	}
	if taken[id] {
		return errNoItemID
	}
	return tx.insert(ctx, itemsTable, []any{id, item.Code, item.Unit, item.Derived()})
}

// defineItem checks that a known code keeps its meaning, and gives a reserved code one.
func defineItem(ctx context.Context, tx session, item *fitness.Item) error {
	var unit string
	var derived bool
	if _, err := tx.queryRow(ctx, []any{&unit, &derived}, "SELECT unit, derived FROM items WHERE code = ?"+tx.forUpdate, item.Code); err != nil {
		return err
	}
	if unit != "" && (unit != item.Unit || derived != item.Derived()) {
		return apperr.InvalidField("items", "%s means something else in an earlier standard (unit %s); give it a new code", item.Code, unit)
	}
	return tx.run(ctx, "UPDATE items SET unit = ?, derived = ? WHERE code = ?", item.Unit, item.Derived(), item.Code)
}

// reserveItems registers the items of a built-in standard that came after users could load their own. It takes nothing
// from them: a code that they have keeps its id and its unit, a new code gets no unit, and its id is the highest free
// one, so that their next items get the ids that they would have had.
func reserveItems(ctx context.Context, tx session, std *fitness.Standard) error {
	known, err := storedItems(ctx, tx)
	if err != nil {
		return err
	}
	taken, id := takenItemIDs(known), fitness.TotalItem
	for _, item := range slices.Backward(std.Items[:len(std.Items)-1]) {
		if _, found := known[item.Code]; found {
			continue
		}
		if id--; taken[id] {
			return errNoItemID
		}
		if err := tx.insert(ctx, itemsTable, []any{id, item.Code, "", false}); err != nil {
			return err
		}
	}
	return nil
}

func takenItemIDs(known map[string]storedItem) map[fitness.ItemID]bool {
	taken := make(map[fitness.ItemID]bool, len(known))
	for _, item := range known {
		taken[item.id] = true
	}
	return taken
}

// Standard returns the standard "name@version", or the latest version of "name".
func (c *Catalog) Standard(ctx context.Context, ref string) (*fitness.Standard, error) {
	if cached, ok := c.standards.Load(ref); ok {
		return cached.(*fitness.Standard), nil
	}
	if err := fitness.RequireText("standard", ref, fitness.MaxCodeLength); err != nil {
		return nil, err
	}
	missing := notFound("STANDARD_NOT_FOUND", "there is no standard %q", ref)
	name, versionText, versioned := strings.Cut(ref, "@")
	if !versioned {
		latest, err := queryOne(ctx, c.read(), singleColumn[int], missing, "SELECT version FROM standards WHERE name = ? ORDER BY version DESC LIMIT 1", name)
		if err != nil {
			return nil, err
		}
		return c.Standard(ctx, fitness.StandardRef(name, latest))
	}
	version, err := strconv.ParseInt(versionText, 10, 32)
	if err != nil {
		return nil, missing()
	}
	definition, err := queryOne(ctx, c.read(), singleColumn[[]byte], missing, "SELECT definition FROM standards WHERE name = ? AND version = ?", name, version)
	if err != nil {
		return nil, err
	}
	std := fitness.BuiltInStandard(ref)
	if std == nil || !bytes.Equal(definition, std.Definition) {
		if std, err = fitness.ParseStandard(definition); err != nil {
			return nil, err
		}
	}
	items, err := storedItems(ctx, c.read())
	if err != nil {
		return nil, err
	}
	ids := make(map[string]fitness.ItemID, len(items))
	for code, item := range items {
		ids[code] = item.id
	}
	std = std.WithItemIDs(ids)
	c.standards.Store(std.Ref, std)
	return std, nil
}

// Standards returns every version of every standard, by name and version.
func (c *Catalog) Standards(ctx context.Context) ([]*fitness.Standard, error) {
	versions, err := queryAll(ctx, c.read(), func(s *fitness.Standard) []any { return []any{&s.Name, &s.Version} },
		"SELECT name, version FROM standards ORDER BY name, version")
	standards := make([]*fitness.Standard, len(versions))
	for i := 0; i < len(versions) && err == nil; i++ {
		standards[i], err = c.Standard(ctx, fitness.StandardRef(versions[i].Name, versions[i].Version))
	}
	return standards, err
}

// Items returns the items of all standards, by id. If several standards define an item, the last in the order of
// Standards wins, but cn-2014-vision never replaces another's definition.
func (c *Catalog) Items(ctx context.Context) (map[fitness.ItemID]*fitness.Item, error) {
	standards, err := c.Standards(ctx)
	if err != nil {
		return nil, err
	}
	items := map[fitness.ItemID]*fitness.Item{}
	for _, std := range standards {
		yields := bytes.Equal(std.Definition, fitness.VisionStandard().Definition)
		for i := range std.Items {
			if item := &std.Items[i]; !yields || items[item.ID] == nil {
				items[item.ID] = item
			}
		}
	}
	return items, nil
}
