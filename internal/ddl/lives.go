package ddl

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lineage"
)

// History is the way by which the files come to their tables and views.
type History struct {
	lineage.Timeline
	// objects has what each life is at its end, by its index. moments has the place of each, and sources all the files.
	objects []*Object
	moments []place
	sources []*source
	// idleDrops has the ids that a DROP names while the files have no such object.
	idleDrops map[string]bool
}

// A past is what one table or view has been.
type past struct {
	life *lineage.Life
	// locations are all that it has had. "" is the default one.
	locations []string
	// columns has nothing until they change, or are asked for.
	columns    lineage.Columns
	hasColumns bool
	born       lineage.Moment
	// clearedBy is the file whose DROP IF EXISTS has only cleared the way for its own CREATE, if one follows.
	clearedBy *source
	// unfinished is set for a dropped object, which only a comparison needs in its final form.
	unfinished bool
}

// Object returns what a life is at its end, be it dropped or not.
func (h *History) Object(life *lineage.Life) *Object {
	o := h.objects[life.Index]
	if o.past.unfinished {
		o.past.unfinished = false
		o.finish(true) // What is wrong with a table that is dropped does no harm.
	}
	return o
}

// HadDefaultLocation reports whether a life is a table that was created without a location.
func (h *History) HadDefaultLocation(life *lineage.Life) bool {
	o := h.objects[life.Index]
	return o.Kind != View && slices.Contains(o.past.locations, "")
}

// DroppedIcebergAt returns the last Iceberg table that the files drop and that may have had a location, or nil.
// The default location of a table counts only if it was in one of these databases.
func (h *History) DroppedIcebergAt(location string, databases ...string) *lineage.Life {
	directory, _ := catalog.DirectoryAt(location)
	isStated := func(stated string) bool {
		other, isAbsolute := catalog.DirectoryAt(stated)
		return isAbsolute && other.Is(directory)
	}
	isDefaultOf := func(id string) bool {
		key := KeyOf(id)
		return slices.Contains(databases, key.Database) && strings.EqualFold(path.Base(location), key.Table)
	}
	for _, o := range slices.Backward(h.objects) {
		if life := o.past.life; o.Kind == Iceberg && life.Ended() != 0 &&
			(slices.ContainsFunc(o.past.locations, isStated) || h.HadDefaultLocation(life) && slices.ContainsFunc(life.Names(), isDefaultOf)) {
			return life
		}
	}
	return nil
}

// Position returns the place of a moment's statement. That of 0 is empty.
func (h *History) Position(at lineage.Moment) Position {
	if at == 0 {
		return Position{}
	}
	return h.moments[at-1].position()
}

// Through returns the last moment up to a line of a file, or up to its end if the line is 0. The file is named by the end of its path.
func (h *History) Through(file string, line int) (through lineage.Moment, _ error) {
	named := slices.DeleteFunc(slices.Clone(h.sources), func(s *source) bool {
		return !strings.HasSuffix("/"+filepath.ToSlash(filepath.Clean(s.path)), "/"+filepath.ToSlash(filepath.Clean(file))) && s.path != file
	})
	if len(named) != 1 {
		return 0, fmt.Errorf("%d of the files have a path that ends in %q", len(named), file)
	}
	earlier := map[*source]bool{}
	for _, s := range h.sources[:slices.Index(h.sources, named[0])] {
		earlier[s] = true
	}
	for _, at := range h.moments {
		if !earlier[at.source] && (at.source != named[0] || line > 0 && at.position().Line > line) {
			break
		}
		through++
	}
	return through, nil
}

// HasIdleDrop reports whether a DROP names an object, or its database, while the files have no such thing.
func (h *History) HasIdleDrop(id string) bool { return h.idleDrops[id] || h.idleDrops[DatabaseOf(id)] }

func (h *History) noteIdleDrop(id string) {
	if h.idleDrops == nil {
		h.idleDrops = map[string]bool{}
	}
	h.idleDrops[id] = true
}

func (h *History) moment(at place) lineage.Moment {
	h.moments = append(h.moments, at)
	return lineage.Moment(len(h.moments))
}

// beginLife is for an object that is about to be declared. It is an edit of the last table or view of its name if it
// replaces that, if both are views, which hold nothing, or if its script began by clearing the way.
func (f *folding) beginLife(o *Object) {
	if f.tablesOnly || f.typedViews || o.Kind == Database || o.Kind == Function {
		return
	}
	h, id := &f.History, o.ID()
	if life := h.Last(id); life != nil && life.Name() == id {
		last := h.objects[life.Index]
		if life.Ended() == 0 || last.Kind == View && o.Kind == View || last.past.clearedBy == o.at.source && last.Kind != View && o.Kind != View {
			life.Resume()
			last.noteFirstColumns()
			o.past, h.objects[life.Index] = last.past, o
			o.past.clearedBy, o.past.unfinished = nil, false
			f.noteOutcome(o, o.at)
			return
		}
	}
	born := h.moment(o.at)
	o.past = &past{life: h.Create(id, born), born: born, locations: []string{o.Table.Location}}
	h.objects = append(h.objects, o)
}

// endLife takes nil for an object that the files do not have.
func (f *folding) endLife(o *Object, id string, at place) {
	if o == nil {
		f.History.noteIdleDrop(id)
	} else if o.past != nil {
		o.past.life.End(f.History.moment(at))
		o.past.unfinished = true
	}
}

// mayClearTheWay is for a table that a DROP IF EXISTS has removed. Scripts begin so in order to be run again, whatever else has made the table.
func (f *folding) mayClearTheWay(o *Object, by *source) {
	if o != nil && o.past != nil && f.History.moments[o.past.life.Named()-1].source != by {
		o.past.clearedBy = by
	}
}

func (f *folding) renameLife(o *Object, at place) {
	if o.past != nil {
		f.History.Rename(o.past.life, o.ID(), f.History.moment(at))
	}
}

// noteFirstColumns comes before an ALTER. Most tables have none, and are spared the copy.
func (o *Object) noteFirstColumns() {
	if o.past != nil && !o.past.hasColumns {
		o.past.hasColumns = true
		o.past.columns.Note(o.followedColumns(), func() lineage.Moment { return o.past.born })
	}
}

// noteOutcome comes after an ALTER.
func (f *folding) noteOutcome(o *Object, at place) {
	if o.past == nil {
		return
	}
	o.past.columns.Note(o.followedColumns(), func() lineage.Moment { return f.History.moment(at) })
	if locations := o.past.locations; locations[len(locations)-1] != o.Table.Location {
		o.past.locations = append(o.past.locations, o.Table.Location)
	}
}

func (o *Object) noteRename(path []string, to string) {
	if o.past != nil {
		o.past.columns.Rename(path, to)
	}
}

func (o *Object) noteFieldDrop(path []string) {
	if o.past != nil {
		o.past.columns.DropField(path)
	}
}

// followedColumns returns a table's, before or after it is finished. Those of a view hold no values.
func (o *Object) followedColumns() []catalog.Column {
	switch {
	case o.Kind == View:
		return nil
	case o.Kind == Iceberg && o.Table.Name == "":
		columns := make([]catalog.Column, len(o.Iceberg.Columns))
		for i, c := range o.Iceberg.Columns {
			columns[i] = catalog.Column{Name: c.Name, Type: c.Type}
		}
		return columns
	}
	return o.Table.Columns
}
