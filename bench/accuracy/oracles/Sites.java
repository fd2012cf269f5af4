import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

/** What javac says each call names. CLASSPATH may give the libraries; without them, calls into them are unknown. */
public class Sites extends TreePathScanner<Void, Void> {
  private final Trees trees;

  Sites(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] args) throws Exception {
    var paths = new String(System.in.readAllBytes()).lines().filter(path -> !path.endsWith("module-info.java")).toList();
    var compiler = ToolProvider.getSystemJavaCompiler();
    var sources = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromStrings(paths);
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    var task = (JavacTask) compiler.getTask(null, null, new DiagnosticCollector<>(), options, null, sources);
    var units = task.parse();
    task.analyze();
    for (var unit : units) new Sites(Trees.instance(task)).scan(unit, null);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
    var callee = call.getMethodSelect();
    var name = callee instanceof MemberSelectTree member ? member.getIdentifier().toString() : callee.toString();
    // With an argument whose type is missing, javac picks any overload.
    boolean sound = call.getArguments().stream().allMatch(this::hasType);
    if (!name.equals("this")) report(callee, name, sound ? trees.getElement(new TreePath(getCurrentPath(), callee)) : null);
    return super.visitMethodInvocation(call, nothing);
  }

  @Override
  public Void visitNewClass(NewClassTree call, Void nothing) {
    Tree type = call.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : call.getIdentifier();
    report(type, type.toString().replaceAll(".*\\.", ""), trees.getElement(new TreePath(getCurrentPath(), type)));
    return super.visitNewClass(call, nothing);
  }

  @Override
  public Void visitAnnotation(AnnotationTree annotation, Void nothing) {
    var type = annotation.getAnnotationType();
    report(type, type.toString().replaceAll(".*\\.", ""), trees.getElement(new TreePath(getCurrentPath(), type)));
    return super.visitAnnotation(annotation, nothing);
  }

  private boolean hasType(Tree argument) {
    var type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
    return type != null && type.getKind() != TypeKind.ERROR;
  }

  private void report(Tree callee, String name, Element element) {
    var unit = getCurrentPath().getCompilationUnit();
    long end = trees.getSourcePositions().getEndPosition(unit, callee);
    if (end < 0) return; // The compiler wrote this call.
    if (element != null && element.getKind() == ElementKind.CONSTRUCTOR) element = element.getEnclosingElement();
    boolean known = element != null && element.asType().getKind() != TypeKind.ERROR;
    var declaration = known ? trees.getPath(element) : null;
    var is = declaration != null ? "project" : known ? "external" : "unknown";
    System.out.printf(
        "{\"file\":\"%s\",\"line\":%d,\"name\":\"%s\",\"is\":\"%s\",\"targets\":[%s]}%n",
        unit.getSourceFile().getName(), unit.getLineMap().getLineNumber(end - 1), name, is,
        declaration == null ? "" : headerLines(declaration));
  }

  /** The name of a declaration is on one of the lines from its start to just after its modifiers and result type. */
  private String headerLines(TreePath declaration) {
    var unit = declaration.getCompilationUnit();
    var tree = declaration.getLeaf();
    var positions = trees.getSourcePositions();
    long start = positions.getStartPosition(unit, tree);
    Tree before = tree instanceof MethodTree method ? method.getReturnType() : ((ClassTree) tree).getModifiers();
    long end = Math.max(start, positions.getEndPosition(unit, before));
    var lines = new StringJoiner(",");
    try {
      var text = unit.getSourceFile().getCharContent(true);
      while (end < text.length() && Character.isWhitespace(text.charAt((int) end))) end++;
    } catch (java.io.IOException error) {
      throw new java.io.UncheckedIOException(error);
    }
    for (long line = unit.getLineMap().getLineNumber(start); line <= unit.getLineMap().getLineNumber(end); line++)
      lines.add("\"" + unit.getSourceFile().getName() + ":" + line + "\"");
    return lines.toString();
  }
}
