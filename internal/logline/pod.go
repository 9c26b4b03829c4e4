package logline

import "strings"

// Pod names a pod. Either part is empty if it isn't known.
type Pod struct{ Namespace, Name string }

// String returns "namespace/name", or "" if the name isn't known.
func (p Pod) String() string {
	if p.Name == "" {
		return ""
	}
	return p.Namespace + "/" + p.Name
}

// PodNamed reads "namespace/name", or a name alone.
func PodNamed(text string) Pod {
	if namespace, name, found := strings.Cut(text, "/"); found {
		return Pod{namespace, name}
	}
	return Pod{Name: text}
}

// PodIn returns the pod that a line of kubelet, the runtime or kubectl is about.
func PodIn(text string) Pod {
	for _, find := range [...]func(string) Pod{podInField, podInMetadata, podWithUID, podInRow} {
		if pod := find(text); pod != (Pod{}) {
			return pod
		}
	}
	return Pod{}
}

// podInField reads pod="namespace/name".
func podInField(text string) Pod {
	for _, key := range [...]string{`pod="`, `pod=\"`} {
		if _, rest, found := strings.Cut(text, key); found {
			if pod := PodNamed(upTo(rest, `"\`)); pod.Namespace != "" {
				return pod
			}
		}
	}
	return Pod{}
}

// podInMetadata reads the runtime's PodSandboxMetadata{Name:name,Uid:uid,Namespace:namespace,Attempt:0,}.
func podInMetadata(text string) Pod {
	before, rest, found := strings.Cut(text, ",Namespace:")
	if !found {
		return Pod{}
	}
	_, name, _ := strings.Cut(before, "Metadata{Name:")
	return Pod{upTo(rest, `,}`), upTo(name, ",")}
}

// podWithUID reads name_namespace(uid).
func podWithUID(text string) Pod {
	const uidLength = 32
	for {
		before, rest, found := strings.Cut(text, "(")
		if !found {
			return Pod{}
		}
		name, namespace, ok := strings.Cut(before[strings.LastIndexAny(before, ` "=`)+1:], "_")
		if ok && len(rest) > uidLength && strings.Trim(rest[:uidLength], "0123456789abcdef-") == "" {
			return Pod{namespace, name}
		}
		text = rest
	}
}

// podInRow reads a row of kubectl get pods or get events, or of kops validate cluster, or a pod's state from a dump.
func podInRow(text string) Pod {
	if !strings.Contains(text, "/") {
		return Pod{}
	}
	words := strings.Fields(text[:min(len(text), 240)])
	for i, word := range words[:min(len(words), 6)] {
		name, isObject := strings.CutPrefix(word, "pod/")
		switch {
		case i == 1 && strings.EqualFold(words[0], "pod") && strings.Contains(word, "/"):
			return PodNamed(word)
		case i == 1 && isReadyColumn(word):
			return Pod{Name: strings.TrimPrefix(words[0], "pod/")}
		case i == 2 && isReadyColumn(word):
			return Pod{words[0], strings.TrimPrefix(words[1], "pod/")}
		case isObject && i == 4:
			return Pod{words[0], name}
		case isObject && i == 3:
			return Pod{Name: name}
		}
	}
	return Pod{}
}

func isReadyColumn(word string) bool {
	return len(word) == 3 && IsDigit(word[0]) && word[1] == '/' && IsDigit(word[2])
}

func upTo(text, ends string) string {
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end]
	}
	return text
}
