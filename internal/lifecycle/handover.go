package lifecycle

// A handover is the key of some work that a refresh has left. Works of different types never meet, whatever their subjects.
type handover[Work any, Subject comparable] struct {
	subject Subject
}

// KeepForPlan saves a plan the work that the refresh of the same resource has done on a subject.
func KeepForPlan[Work any, Subject comparable](s *Session, subject Subject, work Work) {
	s.keptForPlan.Store(handover[Work, Subject]{subject}, work)
}

// TakeFromRefresh returns, once, what [KeepForPlan] was given.
func TakeFromRefresh[Work any, Subject comparable](s *Session, subject Subject) (_ Work, wasKept bool) {
	kept, _ := s.keptForPlan.LoadAndDelete(handover[Work, Subject]{subject})
	work, wasKept := kept.(Work)
	return work, wasKept
}
