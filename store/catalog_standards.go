package store

import (
	"bytes"
	"context"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// storedItem is the definition of an item code. Every standard of the deployment must agree with it.
type storedItem struct {
	id      fitness.ItemID
	code    string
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
	err := c.transact(ctx, func(ctx context.Context, tx session) error {
		var stored []byte
		found, err := tx.queryRow(ctx, []any{&stored}, "SELECT definition FROM standards WHERE name = ? AND version = ?", std.Name, std.Version)
		switch {
		case err != nil:
			return err
		// A later release may format the built-in standard's file differently. The stored definition is kept.
		case found && (std == fitness.DefaultStandard() || bytes.Equal(stored, std.Definition)):
			return nil
		case found:
			return apperr.Errorf(apperr.Exists, "STANDARD_EXISTS", "%s is already loaded and cannot change; give the file a new version", std.Ref)
		}
		if err := registerItems(ctx, tx, std); err != nil {
			return retryOnDuplicate(err)
		}
		standards := newTable("standards", 2, "name, version, definition")
		err = tx.insert(ctx, standards, []any{std.Name, std.Version, std.Definition})
		if err != nil || std == fitness.DefaultStandard() { // nobody chose to load the built-in standard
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

func registerItems(ctx context.Context, tx session, std *fitness.Standard) error {
	known, err := storedItems(ctx, tx)
	if err != nil {
		return err
	}
	for i := range std.Items[:len(std.Items)-1] { // the total has a fixed id
		item := &std.Items[i]
		if stored, found := known[item.Code]; found {
			if stored.unit != item.Unit || stored.derived != item.Derived() {
				return apperr.InvalidField("items", "%s means something else in an earlier standard (unit %s); give it a new code", item.Code, stored.unit)
			}
			continue
		}
		id, err := nextIDs(ctx, tx, "items", 1, fitness.TotalItem-1)
		if err != nil {
			return err
		}
		if err := tx.insert(ctx, itemsTable, []any{id, item.Code, item.Unit, item.Derived()}); err != nil {
			return err
		}
	}
	return nil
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
	std := fitness.DefaultStandard()
	if !bytes.Equal(definition, std.Definition) {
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
// Standards wins.
func (c *Catalog) Items(ctx context.Context) (map[fitness.ItemID]*fitness.Item, error) {
	standards, err := c.Standards(ctx)
	if err != nil {
		return nil, err
	}
	items := map[fitness.ItemID]*fitness.Item{}
	for _, std := range standards {
		for i := range std.Items {
			items[std.Items[i].ID] = &std.Items[i]
		}
	}
	return items, nil
}
